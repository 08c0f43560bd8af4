# Untested: it has never been built. From the repository's root: docker build -f deploy/Dockerfile .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /dashboard ./cmd/dashboard

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=build /dashboard /usr/local/bin/dashboard
USER nobody
ENV SAMEKEY_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["dashboard"]
CMD ["serve"]
