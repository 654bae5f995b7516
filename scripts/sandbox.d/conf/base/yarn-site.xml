<configuration>
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.address</name><value>127.0.0.1:@PORT_NODEMANAGER@</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>127.0.0.1:@PORT_LOCALIZER@</value></property>
  <property><name>yarn.nodemanager.@WEBAPP@.address</name><value>127.0.0.1:@PORT_NODEMANAGER_WEB@</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>@SANDBOX@/logs/containers</value></property>
  <property><name>yarn.nodemanager.env-whitelist</name><value>JAVA_HOME,PATH,LANG,WARPBEAM_SANDBOX_OWNER</value></property>
  <property><name>yarn.application.classpath</name><value>@SANDBOX@/conf,@JARS_WITH_COMMAS@</value></property>
  <!-- The pool is nominal: the test drivers sleep, so it may be larger than the machine. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>@POOL_MB@</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>@CONTAINERS@</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>256</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.pmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.enable</name><value>false</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>
  <!-- Daemons start side by side, and the default wait between attempts is 30 s. -->
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>
</configuration>
