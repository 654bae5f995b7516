<allocations>
  <queue name="batch">
    <maxResources>75% memory, 75% cpu</maxResources>
    <queue name="etl">
      <weight>2</weight>
      <maxResources>50% memory, 50% cpu</maxResources>
    </queue>
    <queue name="reports">
      <maxRunningApps>2</maxRunningApps>
      <schedulingPolicy>fifo</schedulingPolicy>
    </queue>
  </queue>
  <userMaxAppsDefault>4</userMaxAppsDefault>
</allocations>
