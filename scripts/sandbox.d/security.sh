# shellcheck shell=bash disable=SC2034
# A throwaway certificate authority and Kerberos realm.

REALM=WARPBEAM.TEST
USER_PRINCIPAL=$SANDBOX_USER@$REALM
SERVICE_PRINCIPAL=hadoop/localhost@$REALM
KRB5_DIR=$SANDBOX/kerberos
KDC_ENVIRONMENT=("KRB5_CONFIG=$KRB5_DIR/krb5.conf" "KRB5_KDC_PROFILE=$KRB5_DIR/kdc.conf")

# Runs a set-up step quietly, and says where to look if it fails.
logged() { "$@" &>>"$SANDBOX/logs/setup.log" || fail "'$*' failed; see $SANDBOX/logs/setup.log"; }

write_certificates() {
  local tls=$SANDBOX/tls issue=(openssl req -x509 -newkey rsa:2048 -nodes -days 365)
  mkdir -m 700 "$tls"
  logged "${issue[@]}" -subj '/CN=warpbeam sandbox CA' -keyout "$tls/ca.key" -out "$tls/ca.pem"
  logged "${issue[@]}" -subj /CN=localhost -keyout "$tls/server.key" -out "$tls/server.pem" \
    -CA "$tls/ca.pem" -CAkey "$tls/ca.key" \
    -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1
  logged openssl pkcs12 -export -in "$tls/server.pem" -inkey "$tls/server.key" -passout pass:sandbox -out "$tls/server.p12"
  rm "$tls/ca.key" "$tls/server.key"
}

add_principal() {
  local principal=$1 seconds=$2 keytab=$3
  logged env "${KDC_ENVIRONMENT[@]}" kadmin.local addprinc -randkey -maxlife "$seconds seconds" "$principal"
  logged env "${KDC_ENVIRONMENT[@]}" kadmin.local ktadd -k "$KRB5_DIR/$keytab" "$principal"
}

write_realm() {
  local file principal
  mkdir -m 700 "$KRB5_DIR"
  for file in krb5.conf kdc.conf; do render "$SOURCES/kerberos/$file" >"$KRB5_DIR/$file"; done
  head -c 32 /dev/urandom | base64 >"$KRB5_DIR/cookie-secret"
  logged env "${KDC_ENVIRONMENT[@]}" kdb5_util create -s -P sandbox
  add_principal "$USER_PRINCIPAL" "$TICKET_SECONDS" user.keytab
  for principal in "$SERVICE_PRINCIPAL" HTTP/localhost HTTP/127.0.0.1; do add_principal "$principal" 86400 service.keytab; done
}
