# The tasks of these jobs sleep, so that a small machine can stand in for a cluster.
jobs:
  clicks: hadoop jar @DRIVERS@ warpbeam.drivers.Work --name clicks --maps 30 --map-seconds 12 @OUTPUT@/clicks/{date}
  sessions:
    run: hadoop jar @DRIVERS@ warpbeam.drivers.Work --name sessions --maps 2 --reduce-seconds 60 @OUTPUT@/sessions/{date}
    reduces: auto
  prices: hadoop jar @DRIVERS@ warpbeam.drivers.Work --name prices @OUTPUT@/prices/{date}
  summary:
    run: hadoop jar @DRIVERS@ warpbeam.drivers.Work --name summary @OUTPUT@/summary/{date}
    after: prices
