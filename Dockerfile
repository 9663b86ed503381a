FROM node:22-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/docs docs
COPY --from=build /app/examples examples
RUN ln -s /app/dist/node/cli.js /usr/local/bin/driftwatch && chmod +x dist/node/cli.js && install -d -o node -m 700 /data
USER node
ENV DRIFTWATCH_HOME=/data
VOLUME /data
EXPOSE 7417
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:7417/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["driftwatch"]
CMD ["--host", "0.0.0.0", "--no-open"]
