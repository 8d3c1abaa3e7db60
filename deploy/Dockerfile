# From the repository's root:
#   docker build -f deploy/Dockerfile -t otelcol-runfailure:dev .
FROM golang:1.26 AS build
WORKDIR /src
COPY . .
ARG VERSION=dev
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make build VERSION="$VERSION"

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/otelcol-runfailure /src/bin/runfailure /usr/local/bin/
COPY config/ /etc/runfailure/
# The example configs, and their own metrics on 8888, listen on loopback unless told otherwise.
ENV LISTEN_HOST=0.0.0.0
EXPOSE 4317 4318 8888 8889
ENTRYPOINT ["/usr/local/bin/otelcol-runfailure"]
CMD ["--config", "/etc/runfailure/otlp.yaml"]
