apiVersion: v1
kind: Service
metadata:
  name: runfailure
  labels: {app.kubernetes.io/name: runfailure}
spec:
  selector: {app.kubernetes.io/name: runfailure}
  ports:
    - {name: otlp-grpc, port: 4317, appProtocol: grpc}
    - {name: otlp-http, port: 4318}
    - {name: telemetry, port: 8888}
    - {name: metrics, port: 8889}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: runfailure
  labels: {app.kubernetes.io/name: runfailure}
spec:
  # A second replica would see only parts of runs. See docs/scaling.md.
  replicas: 1
  serviceName: runfailure
  selector:
    matchLabels: {app.kubernetes.io/name: runfailure}
  template:
    metadata:
      labels: {app.kubernetes.io/name: runfailure}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: collector
          image: otelcol-runfailure
          args: [--config, /conf/collector.yaml]
          envFrom:
            - configMapRef: {name: runfailure-env}
          env:
            - {name: LISTEN_HOST, value: 0.0.0.0}
            - {name: STATE_DIR, value: /var/lib/runfailure}
            - {name: GOMEMLIMIT, value: 700MiB}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - {name: otlp-grpc, containerPort: 4317}
            - {name: otlp-http, containerPort: 4318}
            - {name: telemetry, containerPort: 8888}
            - {name: metrics, containerPort: 8889}
            - {name: health, containerPort: 13133}
          # Reading a large journal can take a while.
          startupProbe:
            httpGet: {path: /, port: health}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /, port: health}
          livenessProbe:
            httpGet: {path: /, port: health}
          resources:
            requests: {cpu: 200m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /conf, readOnly: true}
            - {name: state, mountPath: /var/lib/runfailure}
      volumes:
        - name: config
          configMap: {name: runfailure-config}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
