# From the top of the repository: docker build --file deploy/Dockerfile --tag luchs .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/luchs && /opt/luchs/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home luchs && install -d -o luchs -g luchs /var/lib/luchs
COPY --from=build /opt/luchs /opt/luchs
# Numba would keep compiled code beside the source, where this user may not write.
ENV PATH=/opt/luchs/bin:$PATH LUCHS_HOME=/var/lib/luchs NUMBA_CACHE_DIR=/home/luchs/.cache/numba
USER 10001:10001
WORKDIR /var/lib/luchs
EXPOSE 8000
ENTRYPOINT ["luchs"]
CMD ["--help"]
