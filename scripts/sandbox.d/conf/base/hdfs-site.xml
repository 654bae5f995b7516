<configuration>
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:@PORT_NAMENODE_WEB@</value></property>
  <property><name>dfs.datanode.hostname</name><value>127.0.0.1</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:@PORT_DATANODE@</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:@PORT_DATANODE_WEB@</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:@PORT_DATANODE_IPC@</value></property>
</configuration>
