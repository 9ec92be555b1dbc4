package tree

import "io/fs"

// IsLink reports whether a file is a symbolic link or a Windows junction. Go calls a junction
// irregular and no directory, so what lies behind one would be passed over in silence.
func IsLink(tree fs.ReadLinkFS, name string, mode fs.FileMode) bool {
	if mode&fs.ModeIrregular == 0 {
		return mode&fs.ModeSymlink != 0
	}
	_, err := tree.ReadLink(name)
	return err == nil
}
