# A learner's server, for the Zero to JupyterHub chart. From the top of the checkout:
#   deploy/build-wheel dist && docker build -f deploy/Dockerfile -t ascendc-hub:0.1.0 dist
FROM python:3.11-slim-bookworm

RUN apt-get update && apt-get install -y --no-install-recommends g++ tini && rm -rf /var/lib/apt/lists/*

# JUPYTERHUB must be the version that the chart installs: 5.5.0 in chart 4.4.0. An empty TORCH leaves PyTorch out.
ARG JUPYTERHUB=jupyterhub==5.5.0
ARG TORCH=torch==2.13.0
COPY ascendc_hub-*.whl /tmp/
RUN pip install --no-cache-dir $JUPYTERHUB $TORCH /tmp/ascendc_hub-*.whl

# Used on nodes with the builder's processor features. Elsewhere each learner builds the library once.
ENV ASCENDC_HUB_PREBUILT=/opt/ascendc-hub/prebuilt OPENBLAS_NUM_THREADS=1
RUN ASCENDC_HUB_CACHE=$ASCENDC_HUB_PREBUILT ascendc-hub doctor --everything

RUN useradd --create-home --uid 1000 jovyan
USER 1000
WORKDIR /home/jovyan
ENTRYPOINT ["tini", "--"]
CMD ["ascendc-hub", "lab", "--hub", "--dir", "ascendc"]
