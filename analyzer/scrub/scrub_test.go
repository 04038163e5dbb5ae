package scrub

import (
	"strings"
	"testing"
)

func TestSecretsAreMasked(t *testing.T) {
	for _, text := range []string{
		"-Djavax.net.ssl.keyStorePassword=s3cr3t -Xms1g",
		`"-Ddb.pass=two s3cr3t" "-Dx=1"`,
		"spark.hadoop.fs.s3a.access.key s3cr3t",
		"(spark.hadoop.fs.s3a.secret.key,s3cr3t)",
		"--conf spark.my.token=s3cr3t",
		"--password s3cr3t --verbose",
		"jdbc:sqlserver://db;user=a;password={s3cr3t; x};",
		"jdbc:oracle:thin:scott/s3cr3t@db:1521",
		"s3a://id:s3/cr@s3cr3t@bucket/x",
		"https://s3cr3t@git.example/x",
		"https://a.example/b?sv=1&sig=s3cr3t%3D",
		"https://a.example/b?X-Amz-Signature=s3cr3t",
		"DefaultEndpointsProtocol=https;AccountKey=s3cr3t==;",
		"Authorization: Basic s3cr3t000==",
		`{\"client_secret\":\"s3cr3t\"}`,
		"Map(password -> s3cr3t)",
		"the password is s3cr3t",
		"CREATE USER a IDENTIFIED BY 's3cr3t'",
		`PlainLoginModule required username="a" password="s3cr3t";`,
		"-javaagent:a.jar=licenseKey=s3cr3t",
		"AWS_SECRET_ACCESS_KEY: s3cr3t",
		"eyJhbGciOiJIUzI1NiJ9.s3cr3t.abc",
		"-----BEGIN RSA PRIVATE KEY-----\ns3cr3t",
	} {
		if got := New(nil, nil).Text(text); strings.Contains(got, "s3cr3t") || !strings.Contains(got, Mask) {
			t.Errorf("%s\nbecame %s", text, got)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	for _, text := range []string{
		"-verbose:gc -XX:+PrintGCDetails -XX:+CMSClassUnloadingEnabled -Xlog:gc*:file=gc.log -Duser.timezone=UTC",
		"groupByKey at Job.scala:12", "spark://CoarseGrainedScheduler@10.0.0.1:7077", "task-result-getter-1", "daily token-count (app-20270102121826-0000)",
	} {
		if got := New(nil, nil).Text(text); got != text {
			t.Errorf("%s\nbecame %s", text, got)
		}
	}
}

func TestAnonymizerIsConsistent(t *testing.T) {
	s := New(nil, (&Anonymizer{}).Knowing([]string{"wk-7.dc1.example"}, []string{"alice", "spark"}))
	words := strings.Fields(s.Text("wk-7 wk-7.dc1.example hdfs://wk-7.dc1.example:8020 ip-10-0-0-1.ec2.internal 10.0.0.1 fe80::1 db.example.com alice"))
	for _, word := range words {
		if !strings.Contains(word, "host-") && !strings.HasPrefix(word, "user-") || strings.ContainsAny(strings.TrimPrefix(word, "hdfs://"), "./") {
			t.Errorf("%s in %v", word, words)
		}
	}
	if words[0] != words[1] || words[2] != "hdfs://"+words[0]+":8020" || words[4] == words[5] {
		t.Errorf("%v", words)
	}
	const kept = "12:19:53 spark.executor.memory Spark 3.5.5 java.io.IOException org.apache.spark.Executor 0.612s"
	if got := s.Text(kept); got != kept {
		t.Errorf("%s", got)
	}
}
