#!/usr/bin/env bash
# server.sh postgres|mysql PORT: a throw-away database server with TLS, for user tester with password tester.
#
# Prints its folder, which holds ca.pem and the socket, each time it is ready. The line "restart" on stdin restarts it.
# The end of stdin stops and deletes it, so it cannot outlive whoever started it.
set -euo pipefail
engine=$1 port=$2
folder=$(mktemp -d)
PATH=$PATH:/usr/sbin:$(find /usr/lib/postgresql -maxdepth 2 -name bin 2>/dev/null | sort -V | tail -1)
cd "$folder"
exec 3>&1 >log 2>&1

# PostgreSQL refuses to run as root.
unprivileged=()
if [ "$(id -u)" = 0 ]; then unprivileged=(setpriv --reuid=nobody --regid=nogroup --clear-groups); fi

certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
        -keyout "$1.key" -out "$1.pem" "${@:2}"
}

create_postgres() {
    echo tester >password
    "${unprivileged[@]}" initdb -D data -U tester --pwfile password -A scram-sha-256 -E UTF8 --locale=C --no-sync
}

start_postgres() {
    "${unprivileged[@]}" postgres -D data -h 127.0.0.1 -p "$port" -k "$folder" -F -c timezone=UTC \
        -c ssl=on -c ssl_cert_file="$folder/server.pem" -c ssl_key_file="$folder/server.key" </dev/null 3>&- &
    server=$! stop_signal=INT
    ready=(pg_isready -h 127.0.0.1 -p "$port")
}

create_mysql() {
    cat >init.sql <<'SQL'
CREATE USER IF NOT EXISTS tester@'127.0.0.1' IDENTIFIED BY 'tester', tester@localhost IDENTIFIED BY 'tester';
GRANT ALL ON *.* TO tester@'127.0.0.1', tester@localhost WITH GRANT OPTION;
SQL
    "${unprivileged[@]}" mariadb-install-db --no-defaults --datadir="$folder/data" --skip-test-db \
        --innodb-log-file-size=8M
}

start_mysql() {
    "${unprivileged[@]}" mariadbd --no-defaults --datadir="$folder/data" --bind-address=127.0.0.1 --port="$port" \
        --socket="$folder/socket" --init-file="$folder/init.sql" --secure-file-priv="$folder" --skip-name-resolve \
        --character-set-server=utf8mb4 --default-time-zone=+00:00 --innodb-log-file-size=8M \
        --innodb-flush-log-at-trx-commit=2 --ssl-cert="$folder/server.pem" --ssl-key="$folder/server.key" \
        </dev/null 3>&- &
    server=$! stop_signal=TERM
    ready=(mariadb --no-defaults -h127.0.0.1 -P"$port" -utester -ptester -e 'SELECT 1')
}

start() {
    if [ "$engine" = postgres ]; then start_postgres; else start_mysql; fi
    until "${ready[@]}" </dev/null; do
        kill -0 "$server"
        sleep 0.1
    done
    echo "$folder" >&3
}

stop() {
    if [ -n "${server:-}" ] && kill -s "$stop_signal" "$server"; then wait "$server" || true; fi
}

finish() {
    if [ "$1" != 0 ]; then echo "failed: $(tail -5 log | tr '\n' ' ')" >&3; fi
    stop
    rm -rf "$folder"
}

trap 'finish $?' EXIT
certify ca
certify stranger
certify server -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
if [ "$(id -u)" = 0 ]; then chown -R nobody "$folder"; fi
if [ "$engine" = postgres ]; then create_postgres; else create_mysql; fi
start
while read -r _; do
    stop
    start
done
