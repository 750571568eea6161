FROM python:3.11-slim AS build
RUN python -m venv /opt/legalai
WORKDIR /source
COPY constraints.txt .
# The largest download, in a layer of its own. On x86-64 Linux this build of torch runs on a CPU and on CUDA.
RUN /opt/legalai/bin/pip install --no-cache-dir --constraint constraints.txt torch
COPY . .
RUN /opt/legalai/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 legalai && install -d -o legalai -g legalai -m 700 /data
COPY --from=build /opt/legalai /opt/legalai
ENV PATH=/opt/legalai/bin:$PATH LEGALAI_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/legalai
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["legalai", "serve", "--host", "0.0.0.0"]
