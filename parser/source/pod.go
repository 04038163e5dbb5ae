package source

import (
	"bytes"
	"path"

	"sparkgc/parser/scan"
)

// unwrap returns the sink that takes off whatever wrappers the start of a file shows.
func unwrap(name string, head []byte, visitor Visitor) LineSink {
	whole := Stream{File: name, Path: name}
	if isShipped(head) {
		// An export is cut into files by time, so a pod's logs belong together across a directory.
		return &podSplitter{
			whole: whole, under: path.Dir(name), visitor: visitor, cut: cutShipped,
			wrap: func(sink LineSink) LineSink { return messageLog{sink} },
		}
	}
	contained := func(sink LineSink) LineSink { return &containerLog{LineSink: sink} }
	for line := range bytes.Lines(head) {
		if pod, rest := cutPodPrefix(line); pod != nil {
			pods := &podSplitter{whole: whole, under: name, visitor: visitor, cut: cutPodPrefix}
			if _, stamped := cutStamp(rest); stamped {
				pods.wrap = contained
			}
			return pods
		}
		if _, stamped := cutStamp(line); stamped || isDockerLine(line) {
			return contained(visitor.Stream(whole))
		}
	}
	return newYarnSplitter(whole, visitor)
}

// podSplitter takes apart a file in which each line says whose it is.
type podSplitter struct {
	whole   Stream
	under   string // the path that the pods' own go below
	visitor Visitor
	cut     func(line []byte) (pod, rest []byte)
	wrap    func(LineSink) LineSink // if there is more to take off
	pods    map[string]LineSink
	order   []LineSink
}

// maxPods is far above Kubernetes' own limit on the pods of one namespace in practice.
const maxPods = 20_000

// cutPodPrefix reads `kubectl logs --prefix`: "[pod/NAME/CONTAINER] text".
func cutPodPrefix(line []byte) (pod, rest []byte) {
	if !scan.Has(line, "[pod/") {
		return nil, line
	}
	pod, rest, _ = bytes.Cut(line[len("[pod/"):], []byte("]"))
	return pod, bytes.TrimPrefix(rest, []byte(" "))
}

func (p *podSplitter) route(line []byte) (LineSink, []byte) {
	pod, rest := p.cut(line)
	if sink := p.pods[string(pod)]; sink != nil {
		return sink, rest
	}
	if len(p.pods) >= maxPods {
		return p.order[0], nil
	}
	stream := p.whole
	if len(pod) > 0 {
		stream.Path = p.under + "/" + string(pod) + "/log"
	}
	sink := p.visitor.Stream(stream)
	if p.wrap != nil {
		sink = p.wrap(sink)
	}
	if p.pods == nil {
		p.pods = map[string]LineSink{}
	}
	p.pods[string(pod)], p.order = sink, append(p.order, sink)
	return sink, rest
}

func (p *podSplitter) Line(text []byte, number int) {
	sink, rest := p.route(text)
	sink.Line(rest, number)
}

func (p *podSplitter) Overlong(start []byte, number int) {
	sink, rest := p.route(start)
	sink.Overlong(rest, number)
}

func (p *podSplitter) Close() {
	for _, sink := range p.order {
		sink.Close()
	}
}
