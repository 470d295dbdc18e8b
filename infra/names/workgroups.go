package names

import (
	"strings"

	"chatlake/assets"
)

// A prefix has no dot, so these endings tell a stack's workgroups apart.
var workgroupEndings = map[assets.Readers]string{assets.Analysts: ".analysts", assets.ChatReaders: ".chat-readers"}

// Workgroup returns the name of a group's Athena workgroup. Each group has its own, because all who
// use a workgroup can read each other's results.
func Workgroup(prefix string, group assets.Readers) string {
	return prefix + workgroupEndings[group]
}

// ReadersOf returns the group that uses a workgroup.
func ReadersOf(workgroup string) assets.Readers {
	for group, ending := range workgroupEndings {
		if strings.HasSuffix(workgroup, ending) {
			return group
		}
	}
	return assets.Owners
}
