# Driftwatch on PostgreSQL, for an HTTPS proxy on this machine to stand in front of. See docs/reference/deployment.md.
name: driftwatch

services:
  driftwatch:
    build: .
    environment:
      DRIFTWATCH_DATABASE: postgres://driftwatch@postgres/driftwatch
      PGPASSWORD: ${POSTGRES_PASSWORD:?put one in .env}
      DRIFTWATCH_TOKEN: ${DRIFTWATCH_TOKEN:?put the owner's token in .env}
      DRIFTWATCH_PUBLIC_URL:
      DRIFTWATCH_WEBHOOK:
    ports:
      - 127.0.0.1:7417:7417
    depends_on:
      postgres:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: driftwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, driftwatch]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  postgres:
