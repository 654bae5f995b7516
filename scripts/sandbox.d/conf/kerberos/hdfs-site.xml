<configuration>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>
  <property><name>dfs.namenode.kerberos.principal</name><value>@SERVICE_PRINCIPAL@</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>@KRB5_DIR@/service.keytab</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>@SERVICE_PRINCIPAL@</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>@KRB5_DIR@/service.keytab</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/localhost@@REALM@</value></property>
  <property><name>dfs.web.authentication.kerberos.keytab</name><value>@KRB5_DIR@/service.keytab</value></property>
  <!-- Otherwise the DataNode wants a port below 1024. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>
</configuration>
