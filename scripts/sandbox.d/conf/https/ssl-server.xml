<configuration>
  <property><name>ssl.server.keystore.location</name><value>@SANDBOX@/tls/server.p12</value></property>
  <property><name>ssl.server.keystore.type</name><value>pkcs12</value></property>
  <property><name>ssl.server.keystore.password</name><value>sandbox</value></property>
  <property><name>ssl.server.keystore.keypassword</name><value>sandbox</value></property>
</configuration>
