<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1:@PORT_NAMENODE@</value></property>
  <property><name>hadoop.tmp.dir</name><value>@SANDBOX@/data</value></property>
</configuration>
