<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <!-- The daemons' principals stand for the Unix user that they run as. -->
  <property><name>hadoop.security.auth_to_local</name><value>RULE:[2:$1](.*)s/.+/@SANDBOX_USER@/ DEFAULT</value></property>
  <property><name>hadoop.http.filter.initializers</name><value>org.apache.hadoop.security.AuthenticationFilterInitializer</value></property>
  <property><name>hadoop.http.authentication.type</name><value>kerberos</value></property>
  <property><name>hadoop.http.authentication.kerberos.principal</name><value>*</value></property>
  <property><name>hadoop.http.authentication.kerberos.keytab</name><value>@KRB5_DIR@/service.keytab</value></property>
  <property><name>hadoop.http.authentication.signature.secret.file</name><value>@KRB5_DIR@/cookie-secret</value></property>
  <property><name>hadoop.http.authentication.token.validity</name><value>@TICKET_SECONDS@</value></property>
</configuration>
