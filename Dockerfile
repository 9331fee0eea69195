# An image for `pilothouse worker`. See docs/release.md.
FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=0.0.0-dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -o /pilothouse \
    -ldflags "-s -w -X $(go list -m)/internal/version.release=$VERSION" ./cmd/pilothouse

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 pilothouse \
 && install -d -o pilothouse -m 700 /data
# Chromium's sandbox needs user namespaces, which Docker's default seccomp profile forbids. It is on wherever they
# are allowed. Elsewhere the container is the only boundary.
RUN echo 'unshare --user --pid --net true 2>/dev/null || CHROMIUM_FLAGS="$CHROMIUM_FLAGS --no-sandbox"' >/etc/chromium.d/sandbox
COPY --from=build /pilothouse /usr/local/bin/pilothouse
COPY LICENSE /usr/share/doc/pilothouse/

USER pilothouse
WORKDIR /home/pilothouse
ENV PILOTHOUSE_HOME=/data PILOTHOUSE_HEADLESS=1
VOLUME /data
# tini reaps the browser's orphaned helpers, and passes `docker stop` on.
ENTRYPOINT ["tini", "--", "pilothouse"]
CMD ["worker"]
