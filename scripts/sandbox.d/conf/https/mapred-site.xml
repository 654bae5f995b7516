<configuration>
  <property><name>mapreduce.jobhistory.http.policy</name><value>HTTPS_ONLY</value></property>
</configuration>
