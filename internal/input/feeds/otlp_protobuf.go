package feeds

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"strconv"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/samekey/samekey/internal/input/formats"
)

// ErrBrokenProtobuf is about a whole body, in which nobody can say where the next span begins.
var ErrBrokenProtobuf = errors.New("is not an OTLP export of traces in protobuf")

// A tag is a field's number and its type on the wire. A field under any other tag is passed over.
type tag uint64

const (
	asVarint  = tag(protowire.VarintType)
	asFixed64 = tag(protowire.Fixed64Type)
	asBytes   = tag(protowire.BytesType)
)

// The fields of OTLP's trace.proto, resource.proto and common.proto that an item is made from.
const (
	exportGroups, groupResource, groupScopes = 1<<3 | asBytes, 1<<3 | asBytes, 2<<3 | asBytes
	resourceAttributes, scopeSpans           = 1<<3 | asBytes, 2<<3 | asBytes

	spanTraceID, spanID, spanName       = 1<<3 | asBytes, 2<<3 | asBytes, 5<<3 | asBytes
	spanKind, spanStart, spanAttributes = 6<<3 | asVarint, 7<<3 | asFixed64, 9<<3 | asBytes

	pairKey, pairValue, listValues = 1<<3 | asBytes, 2<<3 | asBytes, 1<<3 | asBytes

	stringValue, boolValue, intValue    = 1<<3 | asBytes, 2<<3 | asVarint, 3<<3 | asVarint
	doubleValue, arrayValue, pairsValue = 4<<3 | asFixed64, 5<<3 | asBytes, 6<<3 | asBytes
)

// ProtobufSpans reads the body of an OTLP export of traces. It goes field by field, because the
// generated types take a hundred times the bytes of an empty span before any can be counted.
func ProtobufSpans(body []byte, meter *formats.Meter) Items {
	return func(yield func(any, error) bool) {
		envelope := protobufReader{meter: meter}
		for group := range envelope.messages(body, exportGroups) {
			_ = meter.Charge(formats.PerItem, 1)
			described := protobufReader{meter: meter}
			resource, resourceBytes := map[string]any{}, 0
			for message := range envelope.messages(group, groupResource) {
				described.addPairs(resource, message, resourceAttributes)
				resourceBytes += len(message)
			}
			for scope := range envelope.messages(group, groupScopes) {
				for span := range envelope.messages(scope, scopeSpans) {
					r := protobufReader{meter: meter, err: described.err}
					item := r.span(span, resource)
					_ = meter.Charge(formats.PerSharedByte, resourceBytes)
					if !yield(item, r.err) {
						return
					}
				}
			}
		}
		if envelope.err != nil {
			yield(nil, envelope.err)
		}
	}
}

// A protobufReader decodes one span, one resource, or the envelope. It reads no further after an error.
type protobufReader struct {
	meter *formats.Meter
	count valueCount
	depth int
	err   error
}

// A protobufField has its bytes or its number, as its tag says.
type protobufField struct {
	bytes  []byte
	number uint64
}

func (r *protobufReader) fields(message []byte) iter.Seq2[tag, protobufField] {
	return func(yield func(tag, protobufField) bool) {
		for len(message) > 0 && r.err == nil {
			t, field, length := firstField(message)
			if length < 0 {
				r.err = ErrBrokenProtobuf
			} else if r.err = r.meter.Charge(formats.PerValue, 1); r.err == nil {
				if message = message[length:]; !yield(t, field) {
					return
				}
			}
		}
	}
}

// firstField gives a negative length where the message is broken.
func firstField(message []byte) (t tag, field protobufField, length int) {
	number, kind, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return 0, field, tagLength
	}
	switch rest := message[tagLength:]; kind {
	case protowire.BytesType:
		field.bytes, length = protowire.ConsumeBytes(rest)
	case protowire.VarintType:
		field.number, length = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		field.number, length = protowire.ConsumeFixed64(rest)
	default:
		length = protowire.ConsumeFieldValue(number, kind, rest)
	}
	if length < 0 {
		return 0, field, length
	}
	return tag(protowire.EncodeTag(number, kind)), field, tagLength + length
}

func (r *protobufReader) messages(parent []byte, wanted tag) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for t, field := range r.fields(parent) {
			if t == wanted && !yield(field.bytes) {
				return
			}
		}
	}
}

func (r *protobufReader) span(message []byte, resource map[string]any) map[string]any {
	var traceID, id, name []byte
	var kind, start uint64
	attributes := map[string]any{}
	for t, field := range r.fields(message) {
		switch t {
		case spanTraceID:
			traceID = field.bytes
		case spanID:
			id = field.bytes
		case spanName:
			name = field.bytes
		case spanKind:
			kind = field.number
		case spanStart:
			start = field.number
		case spanAttributes:
			r.addPair(attributes, field.bytes)
		}
	}
	return map[string]any{
		"traceId": hex.EncodeToString(traceID), "spanId": hex.EncodeToString(id), "name": r.text(name),
		"kind": int(int32(kind)), "startTimeUnixNano": strconv.FormatUint(start, 10),
		"attributes": attributes, "resource": resource,
	}
}

func (r *protobufReader) text(bytes []byte) string {
	if !utf8.Valid(bytes) {
		r.err = cmp.Or(r.err, ErrNotUTF8)
	}
	return string(bytes)
}

func (r *protobufReader) addPairs(to map[string]any, message []byte, pairs tag) {
	for pair := range r.messages(message, pairs) {
		r.addPair(to, pair)
	}
}

func (r *protobufReader) addPair(to map[string]any, pair []byte) {
	var key, value []byte
	for t, field := range r.fields(pair) {
		switch t {
		case pairKey:
			key = field.bytes
		case pairValue:
			value = field.bytes
		}
	}
	to[r.text(key)] = r.value(value)
}

func (r *protobufReader) value(message []byte) (value any) {
	r.err = cmp.Or(r.err, r.count.add(1))
	if r.depth++; r.depth > maxDepth {
		r.err = cmp.Or(r.err, errTooDeep)
	}
	for t, field := range r.fields(message) {
		switch t {
		case stringValue:
			value = r.text(field.bytes)
		case boolValue:
			value = field.number != 0
		case intValue:
			value = json.Number(strconv.FormatInt(int64(field.number), 10))
		case doubleValue:
			value = math.Float64frombits(field.number)
		case arrayValue:
			list := []any{}
			for element := range r.messages(field.bytes, listValues) {
				list = append(list, r.value(element))
			}
			value = list
		case pairsValue:
			object := map[string]any{}
			r.err = r.count.add(valuesPerObject)
			r.addPairs(object, field.bytes, listValues)
			value = object
		}
	}
	r.depth--
	return value
}
