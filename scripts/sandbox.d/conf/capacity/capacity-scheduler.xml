<configuration>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.3</value></property>
  <!-- As in the file that Hadoop ships. -->
  <property><name>yarn.scheduler.capacity.node-locality-delay</name><value>40</value></property>
</configuration>
