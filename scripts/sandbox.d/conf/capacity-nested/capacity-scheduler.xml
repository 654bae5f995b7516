<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,batch</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.default.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.maximum-capacity</name><value>75</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.queues</name><value>etl,reports</value></property>
  <!-- The queue may grow to three quarters of the pool, but one user gets only half. -->
  <property><name>yarn.scheduler.capacity.root.batch.etl.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.etl.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.minimum-user-limit-percent</name><value>50</value></property>
</configuration>
