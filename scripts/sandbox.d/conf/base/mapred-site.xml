<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>@SANDBOX@/conf,@JARS_WITH_COMMAS@</value></property>
  <property><name>mapreduce.shuffle.port</name><value>@PORT_SHUFFLE@</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>127.0.0.1:@PORT_JOBHISTORY@</value></property>
  <property><name>mapreduce.jobhistory.admin.address</name><value>127.0.0.1:@PORT_JOBHISTORY_ADMIN@</value></property>
  <property><name>mapreduce.jobhistory.@WEBAPP@.address</name><value>127.0.0.1:@PORT_JOBHISTORY_WEB@</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>@CONTAINER_MB@</value></property>
  <property><name>mapreduce.map.memory.mb</name><value>@CONTAINER_MB@</value></property>
  <property><name>mapreduce.reduce.memory.mb</name><value>@CONTAINER_MB@</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx384m</value></property>
  <property><name>mapreduce.map.java.opts</name><value>-Xmx256m</value></property>
  <property><name>mapreduce.reduce.java.opts</name><value>-Xmx256m</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>16</value></property>
  <!-- The class-data archive is used only if the jars come first on the class path. -->
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>@JVM_OPTIONS@ -cp @JARS@:$CLASSPATH</value></property>
  <property><name>mapreduce.admin.map.child.java.opts</name><value>@JVM_OPTIONS@ -cp @JARS@:$CLASSPATH</value></property>
  <property><name>mapreduce.admin.reduce.child.java.opts</name><value>@JVM_OPTIONS@ -cp @JARS@:$CLASSPATH</value></property>
</configuration>
