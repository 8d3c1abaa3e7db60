# Set the image and the backend, then: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [runfailure.yaml]

images:
  - name: otelcol-runfailure
    newName: registry.example.com/otelcol-runfailure
    newTag: dev

configMapGenerator:
  - name: runfailure-config
    files: [collector.yaml]
  - name: runfailure-env
    literals:
      - BACKEND_ENDPOINT=jaeger:4317
      - BACKEND_INSECURE=true
