# In an unpacked Linux archive: docker build -f deploy/Dockerfile .
# The image has no PostgreSQL and keeps no data. Give it SAMEKEY_DATABASE_URL and SAMEKEY_SECRET_KEY.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY dependencies.txt /usr/share/doc/samekey/
COPY dashboard /usr/local/bin/dashboard
USER 65534:65534
ENV SAMEKEY_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["dashboard"]
CMD ["serve"]
