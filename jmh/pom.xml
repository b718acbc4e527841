<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gatun</groupId>
    <artifactId>gatun-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gatun-jmh</artifactId>
  <description>Benchmarks beside parallel streams, ISPC, CUDA C++ and JCuda. Not a JPMS module: Workloads is in the unnamed package.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-kernels</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-rtl</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-pauli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-jmh-support</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>${jcuda.version}</version>
      <!-- It picks its native library by the building machine, and has none for most. -->
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>${jcuda.version}</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <properties>
    <gatun.internal>true</gatun.internal>
    <bundle.name>benchmarks</bundle.name>
    <bundle.main>dev.gatun.jmh.Bench</bundle.main>
    <jcuda.version>12.6.0</jcuda.version>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <configuration>
              <filters combine.children="append">
                <filter>
                  <artifact>org.jcuda:jcuda-natives</artifact>
                  <includes>
                    <include>lib/libJCudaDriver-*</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
