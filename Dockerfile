# Surefoot with the `cluster` feature, and Chromium. docs/cluster.md says how to run it.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path crates/surefoot --features cluster --root /built

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates chromium-headless-shell chromium-sandbox tini \
      fonts-liberation fonts-noto-cjk fonts-noto-color-emoji \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home surefoot
COPY --from=build /built/bin/surefoot /usr/local/bin/surefoot
USER surefoot
ENV SUREFOOT_HOME=/home/surefoot/.surefoot
WORKDIR /project
# tini reaps the browser's processes, and passes SIGTERM on so that a worker drains.
ENTRYPOINT ["tini", "--", "surefoot"]
CMD ["worker"]
