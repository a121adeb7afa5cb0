# A small cluster on one Docker host, to try it out. docs/cluster.md says how to use it.
name: surefoot

x-surefoot: &surefoot
  build: .
  image: surefoot
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    temporal: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }
  volumes:
    - ${PROJECT:-.}:/project:ro
  environment: &environment
    SUREFOOT_TEMPORAL_ADDRESS: temporal:7233
    SUREFOOT_DATABASE_URL: postgres://surefoot:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/surefoot
    SUREFOOT_BUCKET: s3://surefoot
    SUREFOOT_BUCKET_ENDPOINT: http://s3:8333
    AWS_ACCESS_KEY_ID: surefoot
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it to letters and digits}

services:
  worker:
    <<: *surefoot
    command: [worker, --slots, "4", --drain, 2m]
    stop_grace_period: 150s
    deploy: { replicas: 3 }
    # Chromium's sandbox makes namespaces, which Docker forbids by default.
    cap_add: [SYS_ADMIN]
    # The Scenarios' secrets, and the keys of model services.
    env_file: [{ path: worker.env, required: false }]

  dashboard:
    <<: *surefoot
    command: [serve, --cluster, --host, 0.0.0.0, --port, "7873"]
    ports: ["127.0.0.1:7873:7873"]
    environment:
      <<: *environment
      SUREFOOT_TOKEN: ${SUREFOOT_TOKEN:?set it to a long random text}

  # The development server. For production, use Temporal's own deployment or Temporal Cloud.
  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    user: root
    command: [server, start-dev, --ip, 0.0.0.0, --db-filename, /data/temporal.db]
    volumes: ["temporal:/data"]
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 2s
      retries: 60

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: surefoot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, surefoot]
      interval: 2s
      retries: 60

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [server, -s3, -ip.bind=0.0.0.0, -master.telemetry=false]
    environment:
      AWS_ACCESS_KEY_ID: surefoot
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET}
    volumes: ["s3:/data"]

  bucket:
    image: curlimages/curl:8.11.1
    depends_on: [s3]
    command: >-
      --silent --show-error --retry 60 --retry-delay 1 --retry-all-errors --request PUT
      --aws-sigv4 aws:amz:us-east-1:s3 --user surefoot:${S3_SECRET} http://s3:8333/surefoot

volumes:
  postgres:
  s3:
  temporal:
