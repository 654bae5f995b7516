<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.address</name><value>127.0.0.1:@PORT_RM1@</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>127.0.0.1:@PORT_RM1_SCHEDULER@</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>127.0.0.1:@PORT_RM1_TRACKER@</value></property>
  <property><name>yarn.resourcemanager.admin.address</name><value>127.0.0.1:@PORT_RM1_ADMIN@</value></property>
  <property><name>yarn.resourcemanager.@WEBAPP@.address</name><value>127.0.0.1:@PORT_RM1_WEB@</value></property>
</configuration>
