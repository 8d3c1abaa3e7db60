// Package filltest gives every field of a value a content of its own, so that a
// round trip through an encoding shows any field that the encoding leaves out.
package filltest

import (
	"fmt"
	"reflect"
	"time"
)

// Filled returns a T with no zero field. Enums get their first value, and lists two items.
func Filled[T any]() T {
	var value T
	var counter int
	fill(reflect.ValueOf(&value).Elem(), &counter)
	return value
}

func fill(v reflect.Value, counter *int) {
	*counter++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(*counter), 1).UTC()))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.MethodByName("Values").IsValid() && v.Kind() == reflect.String:
		v.Set(v.MethodByName("Values").Call(nil)[0].Index(0))
	case v.Kind() == reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"key": fmt.Sprint("text ", *counter)}))
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("text ", *counter))
	case v.Kind() == reflect.Uint8:
		v.SetUint(1)
	case v.CanUint():
		v.SetUint(uint64(*counter))
	case v.CanInt():
		v.SetInt(int64(*counter))
	case v.CanFloat():
		v.SetFloat(float64(*counter) / 4)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), counter)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), counter)
		}
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			fill(v.Index(i), counter)
		}
	}
}
