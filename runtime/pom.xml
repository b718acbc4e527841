<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gatun</groupId>
    <artifactId>gatun-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gatun-runtime</artifactId>
  <description>The public API: devices, arrays and launches.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-bindings</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-jit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gatun</groupId>
      <artifactId>gatun-native</artifactId>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.icedland.iced</groupId>
      <artifactId>iced-x86</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Most tests keep one core busy, or wait for an outside compiler. -->
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Gathers what scripts/pack-gpu-tests needs to run the tests without Maven. -->
    <profile>
      <id>pack</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy</goal>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/test-libraries</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.junit.platform</groupId>
                      <artifactId>junit-platform-console-standalone</artifactId>
                      <version>${junit.platform.version}</version>
                    </artifactItem>
                  </artifactItems>
                  <!-- These are inside gatun.jar or the console launcher. -->
                  <excludeGroupIds>dev.gatun,org.ow2.asm,net.bytebuddy,org.junit,org.opentest4j,org.apiguardian</excludeGroupIds>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
