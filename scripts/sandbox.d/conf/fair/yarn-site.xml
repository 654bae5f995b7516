<configuration>
  <property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value></property>
  <property><name>yarn.scheduler.fair.allocation.file</name><value>@SANDBOX@/conf/fair-scheduler.xml</value></property>
  <property><name>yarn.scheduler.fair.assignmultiple</name><value>true</value></property>
  <property><name>yarn.scheduler.increment-allocation-mb</name><value>256</value></property>
</configuration>
