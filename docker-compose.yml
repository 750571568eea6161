# A team's deployment. docs/deployment.md says how to start it.
# There is no default password: PostgreSQL and Redis refuse to start until .env gives them one.
name: legalai

x-service: &service
  restart: unless-stopped
  logging: { driver: local }

x-legalai: &legalai
  <<: *service
  build: .
  init: true
  stop_grace_period: 1m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["home:/data"]
  environment:
    DATABASE_URL: postgres://legalai:${POSTGRES_PASSWORD:-}@postgres/legalai
    REDIS_URL: redis://:${REDIS_PASSWORD:-}@redis/0
    LEGALAI_URL: ${LEGALAI_URL:-}
    # The port is published on loopback only, so whoever reaches it from outside has come through the host's proxy.
    LEGALAI_PROXY: "*"
    LEGALAI_TIME_ZONE: ${LEGALAI_TIME_ZONE:-Asia/Shanghai}

x-worker: &worker
  <<: *legalai
  networks: [inside]
  depends_on:
    web: { condition: service_healthy } # it migrates the database
  healthcheck:
    test: ["CMD-SHELL", "find /data/cache -maxdepth 1 -name worker-$$(hostname).alive -mmin -1 | grep -q ."]
    interval: 30s
    start_period: 1m

services:
  web:
    <<: *legalai
    ports: ["127.0.0.1:8000:8000"]
    networks: [inside, default]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *worker
    command: [legalai, worker, --queue, import, --queue, predict]

  trainer:
    <<: *worker
    command: [legalai, worker, --queue, train]
    deploy:
      replicas: ${CPU_TRAINERS:-1}

  gpu-trainer:
    <<: *worker
    profiles: [gpu]
    command: [legalai, worker, --queue, train]
    shm_size: 2g
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]

  postgres:
    <<: *service
    image: postgres:15
    shm_size: 1g
    networks: [inside]
    volumes: ["database:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: legalai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, legalai]
      interval: 5s
      start_period: 1m

  # It keeps nothing on disk: workers find waiting jobs in the database.
  redis:
    <<: *service
    image: redis:7.2
    networks: [inside]
    user: redis
    command:
      - sh
      - -c
      - exec redis-server --save "" --requirepass "$${REDISCLI_AUTH:?set REDIS_PASSWORD in .env}"
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s

networks:
  inside: { internal: true }

volumes:
  database:
  home:
