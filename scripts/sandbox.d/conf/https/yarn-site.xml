<configuration>
  <property><name>yarn.http.policy</name><value>HTTPS_ONLY</value></property>
</configuration>
