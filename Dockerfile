# The default target is the last one, `service`. `--target stack` gives all of `ordersaga up`: see docs/testcontainers.md.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
# The caches are not part of the image, so the binary is copied out of them in the same step.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    CFLAGS=-O2 cargo build --profile dist --locked && cp target/dist/ordersaga /ordersaga

FROM debian:bookworm-slim AS base
# librdkafka links to OpenSSL, zlib and libcurl. curl is for health checks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libcurl4 libssl3 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin ordersaga \
    && install --directory --owner ordersaga /var/lib/ordersaga
ENTRYPOINT ["ordersaga"]

FROM base AS servers
# `up` makes a cluster of its own. Java's package wants a folder for manuals, which the slim image lacks.
RUN mkdir -p /etc/postgresql-common/createcluster.d /usr/share/man/man1 \
    && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.d/ordersaga.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends openjdk-17-jre-headless postgresql \
    && rm -rf /var/lib/apt/lists/*
ENV XDG_CACHE_HOME=/var/cache

FROM servers AS kafka
RUN apt-get update && apt-get install --yes --no-install-recommends maven
COPY --from=build /ordersaga /usr/local/bin/ordersaga
RUN --mount=type=cache,target=/root/.m2/repository ordersaga up --download-only

FROM servers AS stack
COPY --from=kafka --chown=10001 /var/cache/ordersaga /var/cache/ordersaga
COPY --from=build /ordersaga /usr/local/bin/ordersaga
ENV ORDERSAGA_DATA_DIR=/var/lib/ordersaga ORDERSAGA_EXPOSE=true ORDERSAGA_KAFKA_PORT=9092
EXPOSE 8080 8081 8082 9092
HEALTHCHECK --interval=1s --timeout=10s --start-period=5m --retries=10 CMD ["ordersaga", "up", "--check"]
USER 10001
CMD ["up"]

FROM base AS service
COPY --from=build /ordersaga /usr/local/bin/ordersaga
# A number, so that Kubernetes can tell that it is not root.
USER 10001
