// Package spark runs a job's driver on this machine, as EMR Serverless would in its image.
package spark

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/process"
)

// Engine runs jobs.
type Engine struct {
	ToolEnv  string   // the folder with Python, Java and Spark
	Jars     string   // the folder of jars, named without versions
	Packages []string // their Maven coordinates
	LockFile string   // shared by every sandbox on the machine
	Dir      string   // for the runs' files
	Endpoint string
	Objects  access.Objects
}

// Job is what a run executes.
type Job struct {
	ID, ApplicationARN, RoleARN string
	Scope                       awsapi.Scope
	EntryPoint                  string
	Arguments                   []string
	Conf                        Conf
	HasNetwork                  bool
	LogURI                      string // the run's own folder, or empty
}

// Result is how the driver ended.
type Result struct {
	ExitCode       int
	Stdout, Stderr string
}

// Run runs a job until it ends or ctx does, and calls started when its driver starts. An error is
// a failure of the service's own part, such as a secret that it cannot read.
func (e *Engine) Run(ctx context.Context, job Job, started func()) (Result, error) {
	conf := maps.Clone(job.Conf)
	if err := e.resolveSecrets(ctx, job, conf); err != nil {
		return Result{}, err
	}
	dir, err := os.MkdirTemp(e.Dir, "run-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	keys := e.Objects.Control.Issue(job.RoleARN)
	w := workspace{Engine: e, job: job, dir: dir, keys: keys, caller: e.Objects.Control.Identify(keys.AccessKeyID, job.Scope.Region)}
	result, err := w.drive(ctx, conf, started)
	if err != nil {
		result = Result{ExitCode: 1, Stderr: fmt.Sprintf("Exception in thread \"main\" java.lang.RuntimeException: %v\n", err)}
	}
	return result, w.uploadLogs(context.WithoutCancel(ctx), result)
}

func (w workspace) drive(ctx context.Context, conf Conf, started func()) (Result, error) {
	cmd, usesSpark, err := w.command(ctx, conf)
	if err != nil {
		return Result{}, err
	}
	var stdout, stderr bytes.Buffer
	// spark-submit joins Python's two streams, and keeps stderr for its own log.
	cmd.Stdout, cmd.Stderr = &stdout, &stdout
	if usesSpark {
		cmd.Stderr = &stderr
		lock, err := acquire(ctx, w.LockFile)
		if err != nil {
			return Result{}, err
		}
		defer lock.Close()
	}
	group, err := process.Start(cmd)
	if err != nil {
		return Result{}, err
	}
	defer context.AfterFunc(ctx, group.Kill)()
	started()
	exitCode := group.ExitCode()
	return Result{ExitCode: exitCode, Stdout: stdout.String(), Stderr: stderr.String()}, nil
}

// command fetches the job's files. A script that does not mention Spark runs without a JVM.
func (w workspace) command(ctx context.Context, conf Conf) (cmd *exec.Cmd, usesSpark bool, err error) {
	jars, err := w.jobJars(ctx, conf)
	if err != nil {
		return nil, false, err
	}
	files := append([]string{w.job.EntryPoint}, conf.take("spark.submit.pyFiles")...)
	for i, uri := range files {
		if files[i], err = w.download(ctx, uri); err != nil {
			return nil, false, err
		}
	}
	entryPoint, pyFiles := files[0], files[1:]
	script, err := os.ReadFile(entryPoint)
	if err != nil {
		return nil, false, err
	}
	env := w.environment(conf)
	if usesSpark = bytes.Contains(bytes.ToLower(script), []byte("spark")); usesSpark {
		w.localize(conf, jars, pyFiles)
		// A file keeps secrets off the command line.
		properties := filepath.Join(w.dir, "spark-defaults.conf")
		err = os.WriteFile(properties, conf.properties(), 0o600)
		cmd = exec.Command(filepath.Join(w.ToolEnv, "bin", "spark-submit"), "--properties-file", properties, entryPoint)
	} else {
		env = append(env, "PYTHONPATH="+strings.Join(pyFiles, ":"))
		cmd = exec.Command(w.python(), entryPoint)
	}
	cmd.Args, cmd.Dir, cmd.Env = append(cmd.Args, w.job.Arguments...), w.dir, env
	return cmd, usesSpark, err
}

// acquire waits for a file's lock, which lasts until the file is closed.
func acquire(ctx context.Context, path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	// Polling would lose the lock, again and again, to those who block on it.
	locked := make(chan error, 1)
	go func() { locked <- syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }()
	select {
	case err := <-locked:
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return file, nil
	case <-ctx.Done():
		go func() {
			<-locked
			file.Close()
		}()
		return nil, fmt.Errorf("waiting for another Spark job: %w", ctx.Err())
	}
}

func (w workspace) uploadLogs(ctx context.Context, result Result) error {
	if w.job.LogURI == "" {
		return nil
	}
	for name, text := range map[string]string{"stdout": result.Stdout, "stderr": result.Stderr} {
		var zipped bytes.Buffer
		writer := gzip.NewWriter(&zipped)
		_, err := writer.Write([]byte(text))
		if err = errors.Join(err, writer.Close()); err == nil {
			err = w.Objects.Put(ctx, w.caller, w.job.LogURI+"/SPARK_DRIVER/"+name+".gz", zipped.Bytes())
		}
		if err != nil {
			return fmt.Errorf("unable to push logs: %w", err)
		}
	}
	return nil
}
