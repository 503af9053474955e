FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
# The caches are not part of the image, so the binary is copied out of them in the same step.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    CFLAGS=-O2 cargo build --profile dist --locked && cp target/dist/ordersaga /ordersaga

FROM debian:bookworm-slim
# librdkafka links to OpenSSL, zlib and libcurl. curl is for health checks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libcurl4 libssl3 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin ordersaga \
    && install --directory --owner ordersaga /var/lib/ordersaga
COPY --from=build /ordersaga /usr/local/bin/ordersaga
# A number, so that Kubernetes can tell that it is not root.
USER 10001
ENTRYPOINT ["ordersaga"]
