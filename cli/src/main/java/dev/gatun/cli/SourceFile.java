package dev.gatun.cli;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;

/** A source file in UTF-8, or in UTF-16 with a byte order mark. javac itself takes any such mark for an error. */
final class SourceFile extends SimpleJavaFileObject {
    private static final char BYTE_ORDER_MARK = 0xfeff;

    private final Path path;
    private final String className;

    /** A file that should declare the class with the binary name {@code className}. */
    SourceFile(Path path, String className) {
        super(path.toUri(), Kind.SOURCE);
        this.path = path;
        this.className = className;
    }

    /** The file that the user named, whose classes may have any names. */
    static SourceFile entry(Path path) {
        if (Files.isDirectory(path)) {
            throw new BadInputException(path + ": this is a folder; name the .java file that has the main method");
        }
        if (!path.toString().toLowerCase(Locale.ROOT).endsWith(Kind.SOURCE.extension)) {
            throw new BadInputException(path + ": gatun takes a source file, whose name ends in .java");
        }
        SourceFile source = new SourceFile(path, "");
        source.getCharContent(false);
        return source;
    }

    String fileName() {
        return String.valueOf(path.getFileName());
    }

    String className() {
        return className;
    }

    @Override
    public String getName() {
        return path.toString();
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        // No class name has a hyphen: javac asks so whether this is package-info or module-info.
        return (className.isEmpty() && !simpleName.contains("-")) || super.isNameCompatible(simpleName, kind);
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
        try {
            return decode(Files.readAllBytes(path));
        } catch (NoSuchFileException e) {
            throw new BadInputException(path + ": no such file");
        } catch (AccessDeniedException e) {
            throw new BadInputException(path + ": permission denied");
        } catch (IOException e) {
            throw new BadInputException(path + ": cannot be read: " + e.getMessage());
        }
    }

    private String decode(byte[] bytes) {
        char mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        boolean utf16 = mark == BYTE_ORDER_MARK || Character.reverseBytes(mark) == BYTE_ORDER_MARK;
        Charset charset = utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean malformed = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = decoded.flip().toString();
        if (malformed) {
            long line = (text + ".").lines().count();
            throw new BadInputException(
                    path + ":" + line + ": this line is not " + charset + "; save the file as UTF-8");
        }
        return text.indexOf(BYTE_ORDER_MARK) == 0 ? text.substring(1) : text;
    }
}
