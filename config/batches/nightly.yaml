# yaml-language-server: $schema=../batch.schema.json
timezone: Europe/Berlin
schedule: 30 2 * * *

# A job setting up here is the default for every job.
queue: etl
timeout: 3h

jobs:
  clicks:
    run: hadoop jar /opt/etl.jar com.example.Clicks /raw/clicks/{date-1d:%Y/%m/%d} /dw/clicks/{date-1d}
    wait_for: /raw/clicks/{date-1d:%Y/%m/%d}/_SUCCESS
    output: /dw/clicks/{date-1d}
    retries: 2
    retry_delay: 5m

  search-terms:
    run: |
      mapred streaming -files /opt/etl/terms.py \
        -input /raw/search/{date-1d} -output /dw/terms/{date-1d} \
        -mapper 'terms.py map' -reducer 'terms.py reduce'

  rollup:
    run: hadoop jar /opt/etl.jar com.example.Rollup /dw/clicks/{date-1d} /dw/rollup/{date-1d}
    after: [clicks]
    reduces: auto
    max_reduces: 200
    deadline: 06:00

  publish:
    shell: |
      set -euo pipefail
      hadoop fs -cat '/dw/rollup/{date-1d}/part-*' | gzip > "$REPORTS/rollup-{date-1d:%Y%m%d}.tsv.gz"
    env:
      REPORTS: /srv/reports
    after: [rollup]
