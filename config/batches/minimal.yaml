# yaml-language-server: $schema=../batch.schema.json
#
# Two independent jobs: warpbeam chooses their order, and may overlap them.
jobs:
  clicks: hadoop jar /opt/etl.jar com.example.Clicks /raw/clicks /dw/clicks
  orders: hadoop jar /opt/etl.jar com.example.Orders /raw/orders /dw/orders
