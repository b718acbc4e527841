<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose choices of other libraries' versions would become those of every user. -->
  <groupId>dev.gatun</groupId>
  <artifactId>gatun-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>One version for all of Gatun's libraries.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-bindings</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-jit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-native</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-kernels</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-rtl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-pauli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gatun</groupId>
        <artifactId>gatun-jmh-support</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- Maven looks a goal's prefix up in the first module, so "mvn spotless:apply" needs the plugin named here. -->
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
