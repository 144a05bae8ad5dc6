# Luchs on one machine: see docs/operations.md. `make stack` runs the same commands and health checks.
name: luchs

x-service: &service
  restart: unless-stopped
  networks: [inside]
  logging: {driver: local}

x-settings: &settings
  LUCHS_BROKER: redis://:${REDIS_PASSWORD:?see .env.example}@redis:6379/0
  LUCHS_INDEX: elasticsearch+http://elastic:${ELASTIC_PASSWORD:?see .env.example}@elasticsearch:9200/lists
  LUCHS_LOG_FORMAT: json
  LUCHS_HEARTBEAT: /tmp/heartbeat
  LUCHS_KEEP_DAYS: ${LUCHS_KEEP_DAYS:-}
  LUCHS_CONTACT: ${LUCHS_CONTACT:-}

x-checks: &checks
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 3m

x-luchs: &luchs
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  volumes: [home:/var/lib/luchs]
  environment: *settings
  depends_on:
    elasticsearch: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    <<: *checks
    test: find "$$LUCHS_HEARTBEAT" -mmin -1 | grep -q .
  # Time to finish a piece. One that takes longer is killed, and another worker does it again.
  stop_grace_period: 10m

services:
  api:
    <<: *luchs
    command: [serve]
    networks: [inside, outside]
    ports: ["${API_ADDRESS:-127.0.0.1:8000}:8000"]
    environment:
      <<: *settings
      LUCHS_HOST: 0.0.0.0
      LUCHS_PORT: "8000"
      LUCHS_MODEL: /var/lib/luchs/models/default
      LUCHS_LEXICON_API: http://api:8000
      LUCHS_READ_KEYS: ${WORKER_KEY:?see .env.example},${LUCHS_READ_KEYS:-}
      LUCHS_WRITE_KEYS: ${LUCHS_WRITE_KEYS:-}
      LUCHS_ADMIN_KEYS: ${LUCHS_ADMIN_KEYS:?see .env.example}
    healthcheck:
      <<: *checks
      # Not /readyz, which fails until the first job has made an index or a model.
      test: no_proxy=* python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$$LUCHS_PORT/healthz')"
    stop_grace_period: 40s

  worker:
    <<: *luchs
    command: [worker, --only, work]
    environment:
      <<: *settings
      LUCHS_API_KEY: ${WORKER_KEY:?see .env.example}
      LUCHS_JOBS: ${LUCHS_JOBS:-}

  crawler:
    <<: *luchs
    command: [worker, --only, crawls, --jobs, "2"]
    networks: [inside, outside]
    environment:
      <<: *settings
      LUCHS_CRAWL_ALLOW: ${LUCHS_CRAWL_ALLOW:-}

  scheduler:
    <<: *luchs
    command: [scheduler]
    stop_grace_period: 40s

  elasticsearch:
    <<: *service
    image: elasticsearch:8.19.4
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?see .env.example}
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
    mem_limit: ${ELASTIC_MEMORY:-2g}
    volumes: [elasticsearch:/usr/share/elasticsearch/data]
    healthcheck:
      <<: *checks
      test: >-
        echo "user = elastic:$$ELASTIC_PASSWORD" |
        curl --config - --fail --silent --noproxy '*' 'http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s'
    stop_grace_period: 1m

  redis:
    <<: *service
    image: redis:8
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?see .env.example}",
              --appendonly, "yes", --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see .env.example}
    volumes: [redis:/data]
    healthcheck:
      <<: *checks
      test: redis-cli ping | grep -q PONG

networks:
  inside: {internal: true}
  outside:

volumes:
  home:
  elasticsearch:
  redis:
