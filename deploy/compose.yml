# An untested example, for an unpacked Linux archive. Set POSTGRES_PASSWORD and SAMEKEY_SECRET_KEY, each to
# the output of "openssl rand -hex 32", and keep the second with your backups.
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: samekey
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, samekey]
      interval: 2s
    restart: unless-stopped
  samekey:
    build: {context: .., dockerfile: deploy/Dockerfile}
    environment:
      SAMEKEY_DATABASE_URL: postgres://samekey:${POSTGRES_PASSWORD}@postgres/samekey?sslmode=disable
      SAMEKEY_SECRET_KEY: ${SAMEKEY_SECRET_KEY:?}
    ports: ["127.0.0.1:8080:8080"]
    depends_on: {postgres: {condition: service_healthy}}
    stop_grace_period: 30s
    restart: unless-stopped
volumes:
  postgres:
