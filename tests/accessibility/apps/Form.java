import java.awt.GridLayout;
import javax.swing.*;

/** A Swing form whose menu opens over its button. Its title tells what it holds. */
public class Form {
    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> {
            JFrame frame = new JFrame("Swing");
            JTextField name = new JTextField("Ada", 20);
            JCheckBox gift = new JCheckBox("Gift wrap");
            JButton apply = new JButton("Apply");
            apply.addActionListener(e -> frame.setTitle(name.getText() + " " + gift.isSelected()));
            frame.setLayout(new GridLayout(0, 2));
            frame.add(apply);
            frame.add(gift);
            frame.add(new JLabel("Name"));
            frame.add(name);
            JMenu file = new JMenu("File");
            file.add("Open the last document").addActionListener(e -> frame.setTitle("Opened"));
            frame.setJMenuBar(new JMenuBar());
            frame.getJMenuBar().add(file);
            frame.pack();
            frame.setVisible(true);
        });
    }
}
