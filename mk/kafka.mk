.PHONY: e2e-kafka

e2e-kafka: build $(TOOLS)/kafka ## Run the scale-out tests on a real Apache Kafka broker (needs Java 17 and Maven)
	go -C e2e test -count=1 -timeout 30m -v ./kafka -jars '$(TOOLS)/kafka'

$(TOOLS)/kafka: tools/kafka/pom.xml
	rm -rf $@ $@.tmp
	mvn -q -B -f $< org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory='$@.tmp'
	mv $@.tmp $@
