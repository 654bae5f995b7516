<configuration>
  <property><name>mapreduce.jobhistory.principal</name><value>@SERVICE_PRINCIPAL@</value></property>
  <property><name>mapreduce.jobhistory.keytab</name><value>@KRB5_DIR@/service.keytab</value></property>
</configuration>
