<configuration>
  <property><name>yarn.resourcemanager.principal</name><value>@SERVICE_PRINCIPAL@</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>@KRB5_DIR@/service.keytab</value></property>
  <property><name>yarn.nodemanager.principal</name><value>@SERVICE_PRINCIPAL@</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>@KRB5_DIR@/service.keytab</value></property>
</configuration>
