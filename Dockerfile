FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /source/package.json ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/bin bin
COPY --from=build /source/dist dist
USER node
EXPOSE 4000
ENTRYPOINT ["node", "bin/reprise.js"]
