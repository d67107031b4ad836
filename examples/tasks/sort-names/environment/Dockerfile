FROM debian:bookworm-slim
WORKDIR /app
COPY names.txt .
